/** Whether the text takes more than `limit` bytes as UTF-8. */
export function isLongerThan(text: string, limit: number): boolean {
  if (text.length > limit || 3 * text.length <= limit) return text.length > limit;
  let bytes = text.length;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    if (unit >= 0x80) bytes += unit < 0x800 || (unit >= 0xd800 && unit <= 0xdfff) ? 1 : 2;
  }
  return bytes > limit;
}
