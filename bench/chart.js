import { showTime } from "./report.js";

const [WIDTH, LABELS, BARS, ROW] = [720, 230, 410, 26];

/** Groups of bars on a logarithmic scale: `{ title: { name: nanoseconds } }`. */
export function drawChart(groups) {
  const decades = Math.log10(Math.max(...Object.values(groups).flatMap(Object.values))) - 1;
  const text = (x, y, content, more = "") => `<text x="${x}" y="${y}"${more}>${content}</text>`;
  const shapes = [];
  let y = 4;
  for (const [title, times] of Object.entries(groups)) {
    shapes.push(text(12, (y += ROW), title, ' font-weight="bold"'));
    for (const [name, time] of Object.entries(times)) {
      const width = Math.round((BARS * (Math.log10(time) - 1)) / decades);
      y += ROW;
      shapes.push(
        text(LABELS - 10, y, name, ' text-anchor="end"'),
        `<rect x="${LABELS}" y="${y - 14}" width="${width}" height="18" fill="${name.startsWith("rulesc") ? "#1a7f5a" : "#9aa4b2"}"/>`,
        text(LABELS + width + 8, y, showTime(time)),
      );
    }
    y += 10;
  }
  shapes.push(
    text(
      LABELS,
      (y += 18),
      "Shorter is faster. The scale is logarithmic, from 10 ns.",
      ' font-size="12" fill="#59636e"',
    ),
  );
  const frame = `xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${y + 14}" font-family="sans-serif" font-size="14" fill="#1f2328"`;
  return `<svg ${frame}>\n<title>Time for one decision</title>\n<rect width="100%" height="100%" fill="#fff"/>\n${shapes.join("\n")}\n</svg>\n`;
}
