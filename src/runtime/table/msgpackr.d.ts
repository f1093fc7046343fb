// The entries without `eval` and without the native addon ship no types of their own.
declare module "msgpackr/unpack-no-eval" {
  export { Unpackr } from "msgpackr";
}
declare module "msgpackr/index-no-eval" {
  export { Packr } from "msgpackr";
}
