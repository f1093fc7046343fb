/** Every error that rulesc throws on purpose. `code` is stable; the message is for people. */
export class RulescError extends Error {
  override name = "RulescError";
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}
