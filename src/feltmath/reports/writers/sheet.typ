// The layout of the PDF. pdf.py supplies the content, all of it as plain strings.
#let doc = json(bytes(sys.inputs.document))
#let felt = rgb("#17603f")
#let faint = rgb("#555555")

#set document(title: doc.title + ": " + doc.subtitle, description: doc.stamp, date: none)
#set text(font: ("Libertinus Serif", "DejaVu Sans"), size: 10.5pt, lang: "en", number-width: "tabular", ligatures: false)
#set page(
  paper: doc.paper,
  margin: (x: 20mm, top: 24mm, bottom: 22mm),
  header: context if here().page() > 1 {
    set text(8.5pt, faint)
    grid(columns: (1fr, auto), gutter: 1em, doc.title, doc.subtitle)
  },
  footer: context {
    set text(8.5pt, faint)
    grid(columns: (1fr, auto), doc.footer, [Page #counter(page).display("1 of 1", both: true)])
  },
)
#set heading(numbering: (..levels) => if levels.pos().len() < 3 { numbering("1.1", ..levels) })
#show heading: set text(felt)
#show heading: set block(above: 1.5em, below: 0.8em)
#show heading.where(level: 3): it => block(sticky: true, text(10.5pt, black, it.body))
#show figure.caption: set text(9pt, faint)
#show outline.entry.where(level: 1): set text(weight: "bold")

// `spare` is width to share out as padding, which spreads a narrow table to the page's width.
#let laid-out(each, size, spare, wrapped: wrap => calc.sqrt(wrap) * 1fr) = {
  let headed = each.columns.len() > 0
  let last = each.rows.len() - 1 + int(headed)
  let folds(x, y) = each.grid and y > 0 and each.rows.at(y - 1).at(x) in ("F", "fold")
  set text(size)
  show table.cell: it => if (headed and it.y == 0) or (each.total and it.y == last) { strong(it) } else { it }
  table(
    columns: each.wraps.map(wrap => if each.signed { 1fr } else if wrap > 0 { wrapped(wrap) } else { auto }),
    rows: if each.signed { (auto, 13mm) } else { auto },
    inset: (x, y) => {
      let gap = spare / calc.max(1, each.wraps.len() - 1)
      let side = if each.grid { (left: 0.3em + gap / 2, right: 0.3em + gap / 2) } else { (left: 0.5em + gap, right: 0.5em) }
      (y: if each.grid { 0.28em } else { 0.38em }) + if x == 0 { (x: 0.5em) } else { side }
    },
    align: (x, y) => if each.signed { bottom } else if each.numeric.at(x) { right } else if each.grid and x > 0 { center } else { left },
    fill: (x, y) => if headed and y == 0 { rgb("#e9f0eb") } else if folds(x, y) { rgb("#f6e4df") },
    stroke: (x, y) => (
      top: if y == 0 or (each.total and y == last) { 0.7pt + felt } else { 0.3pt + rgb("#d5dad5") },
      bottom: 0.7pt + felt,
    ),
    ..if headed { (table.header(..each.columns),) },
    ..each.rows.flatten(),
  )
}

// A table too wide for the page is set smaller, never clipped.
#let fitted(each) = block(breakable: each.rows.len() > 24 or each.wraps.any(wrap => wrap > 90), sticky: each.sticky, layout(space => {
  let wraps = each.wraps.sum() > 0
  let size = 9pt
  if each.signed { return laid-out(each, size, 0pt) }
  let width = measure(laid-out(each, size, 0pt, wrapped: wrap => 14em)).width + 2pt
  if width > space.width { return laid-out(each, size * (space.width / width), 0pt) }
  // A pay stays near its hand.
  if not wraps and each.numeric == (false, false) and width < space.width * 0.6 {
    return laid-out(each + (wraps: (4, 9)), size, 0pt)
  }
  laid-out(each, size, if wraps { 0pt } else { space.width - width })
}))

#let typeset(term) = {
  if type(term) == str { return if term.len() > 1 and term.match(regex("^[0-9m]")) != none { math.upright(term) } else { symbol(term) } }
  if "above" in term { math.frac(term.above, term.below) } else { math.attach(symbol(term.letter), b: term.subscript) }
}

#if doc.logo.len() > 0 { place(top + right, dy: -12mm, image(bytes(doc.logo), width: 48mm, alt: "Logo")) }
#text(12pt, faint, tracking: 0.08em, upper(doc.subtitle))
#block(above: 0.9em, below: 1.2em, text(26pt, felt, weight: "bold", doc.title))

#for (place, each) in doc.blocks.enumerate() {
  if each.kind == "Contents" {
    pagebreak(weak: true)
    outline(depth: 2, indent: 1.2em)
  } else if each.kind == "Heading" {
    if each.new_page { pagebreak(weak: true) }
    heading(level: each.level, each.text, ..if not each.is_numbered { (numbering: none) })
  } else if each.kind == "Text" {
    let before-chart = doc.blocks.at(place + 1, default: each).kind == "Chart"
    let leads-in = each.text.ends-with(":") or doc.blocks.at(place - 1).kind == "Heading" or before-chart
    if each.style == "plain" {
      block(sticky: leads-in, par(each.text))
    } else if each.style == "note" {
      block(sticky: leads-in, text(9pt, faint, each.text))
    } else if each.style == "warning" {
      block(width: 100%, inset: 7pt, fill: rgb("#fbf1ee"), stroke: (left: 2pt + rgb("#a8402f")), each.text)
    } else if each.style == "code" {
      block(width: 100%, inset: 7pt, fill: rgb("#f3f5f3"), breakable: false, text(9pt, raw(each.text)))
    }
  } else if each.kind == "Bullets" {
    list(..each.items)
  } else if each.kind == "Table" {
    fitted(each)
  } else if each.kind == "Formula" {
    set par(leading: 1.9em)
    let parts = each.parts.map(part => box(math.equation(math.display(part.map(typeset).join()))))
    block(inset: (left: 1.5em, y: 0.9em), breakable: false, parts.join(" "))
  } else if each.kind == "Chart" {
    figure(image(bytes(each.svg), format: "svg", width: 96%, alt: each.title), caption: each.title)
  }
}
