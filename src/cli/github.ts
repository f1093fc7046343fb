// GitHub Actions' workflow commands, which show a finding beside its line in a pull request.
import { printable } from "../base/printable.ts";

export interface Annotation {
  readonly severity: "error" | "warning" | "notice";
  readonly code: string;
  readonly message: string;
  readonly help?: string | undefined;
  readonly file?: string | undefined;
  readonly line?: number | undefined;
}

const asData = (text: string): string => printable(text).replaceAll("%", "%25");
const asProperty = (text: string): string => asData(text).replaceAll(":", "%3A").replaceAll(",", "%2C");

/** One line, without its line break. */
export function annotationOf({ severity, code, message, help, file, line }: Annotation): string {
  const place = file === undefined ? "" : `file=${asProperty(file)},${line === undefined ? "" : `line=${line},`}`;
  return `::${severity} ${place}title=${asProperty(`rulesc ${code}`)}::${asData(message)}${help ? `%0A${asData(help)}` : ""}`;
}
