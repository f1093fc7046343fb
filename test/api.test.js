import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { ROOT, readText } from "./support/helpers.js";

for (const name of readdirSync(join(ROOT, "dist")).filter((file) => file.endsWith(".d.ts"))) {
  test(`the declarations of ${name} are those in test/api`, () => {
    assert.fixture(
      readText("dist", name),
      readText("test/api", name),
      "if this only adds to the API, copy dist/*.d.ts to test/api/",
    );
  });
}

test.run();
