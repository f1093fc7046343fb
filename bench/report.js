const threeFigures = (value) => Number(value.toPrecision(3)).toLocaleString("en");

export function showTime(nanoseconds) {
  const [unit, size] = Object.entries({ s: 1e9, ms: 1e6, µs: 1e3, ns: 0 }).find(([, least]) => nanoseconds >= least);
  return `${threeFigures(nanoseconds / (size || 1))} ${unit}`;
}

export const showRatio = (ratio) => `${threeFigures(ratio)}×`;
export const showBytes = (bytes) =>
  bytes < 1e6 ? `${threeFigures(bytes / 1e3)} kB` : `${threeFigures(bytes / 1e6)} MB`;
export const showSize = (size) => size.toLocaleString("en");

/** A Markdown table with a column for each key of the rows. */
export function table(title, rows) {
  const line = (cells) => `| ${cells.join(" | ")} |\n`;
  const columns = Object.keys(rows[0]);
  return `### ${title}\n\n${[columns, columns.map(() => "---"), ...rows.map(Object.values)].map(line).join("")}\n`;
}
