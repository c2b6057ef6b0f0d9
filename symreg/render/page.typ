// The page, and the pieces that pdf.py sets a solution with.
#let accent = rgb("1f4e79")
#let faint = rgb("565b64")
#let warning = rgb("855400")

#set page(paper: "a4", margin: 2.1cm, numbering: "1")
// Names in other scripts take the first of these that is installed, or else any font that has them.
#let fonts = (
  "New Computer Modern", "Noto Serif Devanagari", "Noto Serif Gujarati", "Nirmala UI", "Kohinoor Devanagari",
  "Kohinoor Gujarati",
)
#set text(font: fonts, size: 11pt, lang: "en", ligatures: false)
#set par(spacing: 0.95em, leading: 0.62em)
#show heading: set block(above: 1.5em, below: 0.85em)
#show heading.where(level: 2): set text(size: 11.5pt, fill: accent)
#show math.equation.where(block: true): set align(left)
#show math.equation.where(block: true): set block(breakable: true)
#show math.equation.where(block: true): set par(leading: 0.75em)

// Gaps are given outright, so that they are the same at the start of a line and beside a word.
#let sign(symbol, gap) = h(gap) + math.class("normal", symbol) + h(gap)
#let word(name) = sign(math.upright(name), 0pt)
#let named(name) = sign(text(font: fonts, weight: "regular", name), 0pt)
#let total = sign(math.inline(math.sum), 0.12em)
#let note(body) = text(size: 0.88em, fill: faint, font: fonts, body)

// Lines are broken by estimated widths. Whatever still comes out too wide is shrunk, not cut off.
#let fit(body) = layout(room => {
  let width = measure(body).width
  if width <= room.width { body } else { scale(room.width / width * 100%, reflow: true, box(width: width, body)) }
})
#let shown(body) = block(inset: (left: 1.2em), spacing: 1.05em, fit(body))

#let heading-of-all(body) = block(
  width: 100%, inset: (bottom: 0.7em), below: 1.2em, stroke: (bottom: 1pt), text(size: 18pt, weight: "bold", body),
)
#let aside(colour, tint, body) = block(
  width: 100%, inset: (x: 0.8em, y: 0.65em), stroke: (left: 2pt + colour), fill: tint, breakable: false, body,
)
#let conclusion(body) = aside(accent, rgb("eff4f9"), body)
#let caution(body) = aside(warning, rgb("fdf6e7"), [*Caution.* #body])

#let rule(weight) = table.hline(stroke: weight)
#let ruled(long, captioned, ..parts) = block(
  breakable: long, sticky: captioned, above: 1.1em, below: 0.9em, fit(table(stroke: none, inset: (x: 0.55em, y: 0.36em), ..parts)),
)
#let verdicts(claims, ..cells) = table(
  columns: (1.5em, claims + 1em, 1fr),
  inset: (left: 0pt, right: 0.5em, y: 0.6em),
  stroke: (x, y) => if y > 0 { (top: 0.4pt + luma(200)) },
  ..cells.pos().map(cell => table.cell(breakable: false, cell)),
)
#let picture(source, described, caption) = block(width: 100%, breakable: false, spacing: 1.2em, align(center, {
  image(bytes(source), format: "svg", width: 10.8cm, alt: described)
  v(-0.5em)
  note(caption)
}))
