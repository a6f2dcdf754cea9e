// Weeks begin on Monday, in the reader's time zone.
function weekStarts(wanted) {
  const today = new Date(now());
  const monday = today.getDate() - ((today.getDay() + 6) % 7);
  return Array.from({ length: wanted }, (_, i) => new Date(today.getFullYear(), today.getMonth(), monday - 7 * (wanted - 1 - i)));
}

function perWeek(starts, times) {
  const counts = starts.map(() => 0);
  for (const at of times.map(Date.parse)) {
    const week = starts.findLastIndex((start) => start <= at);
    if (week >= 0) counts[week]++;
  }
  return counts;
}

// gridStep is the round number of which at most four reach the highest bar.
function gridStep(highest) {
  for (let power = 1; ; power *= 10) {
    const step = [1, 2, 5].find((digit) => 4 * digit * power >= highest);
    if (step) return step * power;
  }
}

function chart(found, done) {
  const width = Math.min(view.clientWidth - 66, 1066), height = 300, left = 44, top = 18, base = height - 24;
  const starts = weekStarts(narrow.matches ? 6 : 16), slot = (width - left) / starts.length;
  const filed = perWeek(starts, found.map((t) => t.created)), finished = perWeek(starts, done.map((t) => t.closed));
  const highest = Math.max(1, ...filed, ...finished), step = gridStep(highest), lines = Math.ceil(highest / step);
  const y = (n) => base - (n / (lines * step)) * (base - top);
  const bar = (kind, n, x) => svg("rect", { class: kind, x, y: y(n), width: slot * 0.34, height: base - y(n), rx: 2 });
  const label = (text, x, at, anchor = "middle") => svg("text", { class: "soft", x, y: at, "text-anchor": anchor }, text);
  return svg("svg", { width, height, role: "list", "aria-label": "Tickets filed and done in each week" },
    Array.from({ length: lines + 1 }, (_, i) => svg("g", { "aria-hidden": true },
      svg("line", { x1: left, x2: width, y1: y(i * step), y2: y(i * step) }), label(number(i * step), left - 8, y(i * step) + 4, "end"))),
    starts.map((start, i) => {
      const middle = left + (i + 0.5) * slot, day = start.toLocaleDateString([], { month: "short", day: "numeric" });
      return svg("g", { role: "listitem" },
        svg("title", {}, `Week of ${day}: ${filed[i]} filed, ${finished[i]} done`),
        bar("open", filed[i], middle - slot * 0.35), bar("closed", finished[i], middle + slot * 0.01),
        finished[i] > 0 && label(number(finished[i]), middle + slot * 0.18, y(finished[i]) - 4),
        (slot > 56 || i % 2 === 1) && label(day, middle, height - 6));
    }));
}

function throughputView(found) {
  const done = found.filter((t) => t.resolution === "done");
  const since = (days) => done.filter((t) => Date.parse(t.closed) > now() - days * DAY);
  const leadTimes = since(30).map((t) => Date.parse(t.closed) - Date.parse(t.created)).sort((a, b) => a - b);
  const middle = (leadTimes.length - 1) / 2;
  const figures = {
    "Ready to start": number(found.filter((t) => t.ready).length),
    "Under way": number(found.filter((t) => t.holder).length),
    "Done in 7 days": number(since(7).length),
    "Done in 30 days": number(leadTimes.length),
    "Their median lead time": leadTimes.length ? span((leadTimes[Math.floor(middle)] + leadTimes[Math.ceil(middle)]) / 2) : "–",
  };
  return html("div", { class: "throughput" },
    html("dl", { class: "figures" },
      Object.entries(figures).map(([name, value]) => html("div", {}, html("dt", { class: "soft" }, name), html("dd", {}, value)))),
    html("section", { class: "chart" },
      html("div", { class: "legend" },
        html("h2", {}, "Each week"), html("span", { class: "swatch open" }, "filed"), html("span", { class: "swatch closed" }, "done")),
      chart(found, done)));
}

