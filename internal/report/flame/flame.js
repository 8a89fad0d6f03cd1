"use strict";
// Draws each flame graph, with its root at the top. The target's names reach the page only as text.
for (const element of document.querySelectorAll(".flame")) {
  const rowHeight = 19;
  const narrowest = 1 / 1500;
  const graph = JSON.parse(element.dataset.graph);

  // Each box gets its caller, and where it starts among the root's counts.
  const boxes = [];
  const path = [];
  for (let i = 0; i < graph.boxes.length; i += 4) {
    const [depth, name, count, kind] = graph.boxes.slice(i, i + 4);
    const caller = path[depth - 1];
    const start = caller ? caller.next : 0;
    if (caller) caller.next += count;
    path[depth] = { depth, count, caller, start, next: start, name: graph.names[name], kind: graph.kinds[kind] };
    boxes.push(path[depth]);
  }
  const root = boxes[0];

  const add = (parent, tag, properties) => parent.appendChild(Object.assign(document.createElement(tag), properties));
  const bar = add(element, "div", { className: "flame-bar" });
  const search = add(bar, "input", { type: "search", placeholder: "Search methods", ariaLabel: "Search the flame graph" });
  const reset = add(bar, "button", { type: "button", textContent: "Zoom out" });
  const matched = add(bar, "output", {});
  const detail = add(element, "div", { className: "flame-detail" });
  const area = add(element, "div", { className: "flame-boxes" });

  const share = (count) =>
    `${count} ${graph.unit}${count === 1 ? "" : "s"}, ${((100 * count) / Math.max(root.count, 1)).toFixed(1)}%`;
  const matches = (box) => search.value !== "" && box !== root && box.name.toLowerCase().includes(search.value.toLowerCase());

  let zoomed = root;
  const drawn = new Map();

  const drawBox = (box) => {
    const isCaller = box.depth < zoomed.depth;
    const width = isCaller ? 1 : box.count / Math.max(zoomed.count, 1);
    const left = isCaller ? 0 : (box.start - zoomed.start) / Math.max(zoomed.count, 1);
    const button = add(area, "button", {
      type: "button",
      className: matches(box) ? "found" : isCaller ? "caller" : box.kind,
      // The package is the first thing to go where there is little room.
      textContent: width < 0.3 && ["java", "jdk"].includes(box.kind) ? box.name.split(".").slice(-2).join(".") : box.name,
      title: `${box.name} (${share(box.count)})`,
      tabIndex: box === zoomed ? 0 : -1,
      onclick: () => zoom(box),
      onkeydown: (event) => move(event, box),
    });
    button.onfocus = button.onmouseenter = () => (detail.textContent = button.title);
    Object.assign(button.style, { top: `${box.depth * rowHeight}px`, left: `${100 * left}%`, width: `${100 * width}%` });
    drawn.set(box, button);
  };

  const draw = () => {
    area.replaceChildren();
    drawn.clear();
    let deepest = 0;
    let found = 0;
    let foundUntil = 0;
    for (const box of boxes) {
      // A match within a match is counted once.
      if (box.start >= foundUntil && matches(box)) {
        found += box.count;
        foundUntil = box.start + box.count;
      }
      const overlaps = box.start < zoomed.start + zoomed.count && zoomed.start < box.start + box.count;
      if (box === root || (overlaps && box.count >= zoomed.count * narrowest)) {
        drawBox(box);
        deepest = Math.max(deepest, box.depth);
      }
    }
    area.style.height = `${(deepest + 1) * rowHeight}px`;
    matched.textContent = search.value === "" ? "" : `Matched: ${share(found)}`;
    reset.disabled = zoomed === root;
  };

  const zoom = (box) => {
    zoomed = box;
    draw();
    drawn.get(box).focus();
  };

  const move = (event, box) => {
    const row = [...drawn.keys()].filter((other) => other.depth === box.depth);
    const next = {
      ArrowUp: box.caller,
      ArrowDown: [...drawn.keys()].find((other) => other.caller === box),
      ArrowLeft: row[row.indexOf(box) - 1],
      ArrowRight: row[row.indexOf(box) + 1],
    }[event.key];
    if (event.key === "Escape") zoom(root);
    if (next) {
      event.preventDefault();
      drawn.get(next).focus();
    }
  };

  search.oninput = draw;
  reset.onclick = () => zoom(root);
  draw();
}
