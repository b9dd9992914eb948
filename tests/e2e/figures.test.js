// The options of every plot, read back from svg, where the text is text and a curve is its points.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertNear, pendula, readPicture, refused, scratch, succeed } from "./support.js";

const cwd = scratch();
const SWING = "run single chain.angle=1deg --time 4 --plot angle1";

function drawn(words, ...more) {
  pendula([...words.split(" "), ...more, "-o", "a.svg"], { cwd });
  const svg = readFileSync(join(cwd, "a.svg"), "utf8");
  const [, x, y, width, height] = svg.match(/<clipPath[^>]*><rect x="(.*?)" y="(.*?)" width="(.*?)" height="(.*?)"/);
  const data = svg.match(/<g clip-path[^]*?<\/g>/)[0];
  /** As shares of the data area, from its bottom left. */
  const share = (across, down) => [(across - x) / width, 1 - (down - y) / height];
  return {
    words: [...svg.matchAll(/<text[^>]*>(.*?)<\/text>/g)].map((match) => match[1]),
    lines: [...data.matchAll(/<path [^>]* d="M(.*?)"/g)].map((match) =>
      match[1].split("L").map((pair) => share(...pair.split(" "))),
    ),
    rings: [...data.matchAll(/<rect x="(.*?)" y="(.*?)" width="(.*?)".*stroke=/g)].map(([, left, top, size]) =>
      share(Number(left) + size / 2, Number(top) + size / 2),
    ),
  };
}

test("a title names the machine, and the user's own words stay text in svg and pdf", () => {
  assert.ok(drawn(SWING).words.includes("Pendulum: angle against time"));
  const { words } = drawn(SWING, "--title", "<b> & θ", "--xlabel", "Zeit", "--ylabel", "Winkel");
  for (const wanted of ["&#60;b&#62; &#38; θ", "Zeit", "Winkel"]) assert.ok(words.includes(wanted), wanted);
  pendula(`${SWING} --title Schwingung -o a.pdf`, { cwd });
  assert.match(succeed("pdftotext", ["a.pdf", "-"], { cwd }), /Schwingung/);
  assert.ok(drawn("map double --size 4 --time 1 --title Flips").words.includes("Flips"));
});

test("limits and logarithmic axes put a curve where it belongs", () => {
  const [start] = drawn(SWING, "--xlim", "-4:", "--ylim", "0:4deg").lines[0];
  assertNear(start[0], 0.5, 1e-3);
  assertNear(start[1], 0.25, 1e-3);
  /* The period goes as the root of the length, which is a straight line here. */
  const sweep = "sweep chain.links=1 chain.angle=1deg --x chain.length=0.1:10 --count 5 --measure period --time 30";
  for (const [x, y] of drawn(sweep, "--log", "xy", "--ylim", "0.2006:20.06").lines[0])
    assertNear(y, 0.25 + x / 2, 2e-3);
});

test("a period that does not depend on the key is drawn level", () => {
  const { lines, words } = drawn("sweep single chain.angle=1deg --x chain.mass=1:5 --count 20 --measure period");
  assert.ok(words.includes("period (s)"));
  for (const [, y] of lines[0]) assertNear(y, 0.5, 1e-3);
});

test("a table is laid over a plot by its headings and units", () => {
  writeFileSync(join(cwd, "lab.csv"), "Pendulum lab\nx (cm);θ (°);Time (ms)\n9;0,5;1000\n9;-1;3000\n");
  const { rings, words } = drawn(SWING, "--overlay", "lab.csv", "--ylim", "-1deg:1deg");
  assert.ok(words.includes("lab"));
  [0.25, 0.75, 0.75, 0].forEach((share, i) => assertNear(rings.flat()[i], share, 2e-3));
});

test("default titles and axes are in words, and Pendula's own table still finds them", () => {
  const sweep = "sweep single --x chain.angle=10deg:90deg --count 3 --measure amplitude,period";
  const step = "response crane --time 2";
  for (const [command, ...wanted] of [
    [sweep.replace("amplitude,", ""), "Pendulum: period against starting angle", "period (s)"],
    ["sweep double --x chain.mass.2=1:2 --count 2 --measure max --of rate2 --time 1", "mass 2 (kg)", "maximum (rad/s)"],
    ["spectrum double --time 10", "Double pendulum: spectrum of angle 1"],
    ["bifurcation driven --x drive.torque=1:1.1 --count 2", "drive torque (N m)", "angle (rad)"],
    [step, "cart position (m)", "force u (N)", "time (s)"],
  ]) {
    const { words } = drawn(command);
    for (const each of wanted) assert.ok(words.includes(each), `${each} is not among ${words}`);
  }
  const reversed = pendula(sweep).replace(/.+/g, (row) => row.split(",").reverse().join());
  writeFileSync(join(cwd, "own.csv"), reversed);
  const { rings, lines } = drawn(sweep.replace("amplitude,", ""), "--overlay", "own.csv");
  assert.equal(rings.length, 3);
  rings.flat().forEach((share, i) => assertNear(share, lines[0].flat()[i], 2e-3));
});

test("a second scene is laid over it in dashes", () => {
  const { lines, words } = drawn(SWING, "--overlay", "chain.angle=2deg", "--ylim", "-2deg:2deg");
  assert.ok(words.includes("chain.angle=2deg"));
  assertNear(lines[0][0][1], 0.75, 1e-3);
  assertNear(lines[1][0][1], 1, 1e-3);
  assert.ok(lines[0].at(-1)[0] === 1 && lines[1].at(-1)[0] < 0.05 && lines.length > 50);
});

test("wrong choices are refused, and an overlay is never overwritten", () => {
  writeFileSync(join(cwd, "bad.csv"), "t,angle1\n0,1\n1,2\n2,oops\n");
  writeFileSync(join(cwd, "metres.csv"), "Time (s),Height (m)\n0,1\n1,2\n");
  for (const [words, pattern] of [
    ["--title A", /add -o plot.png/],
    ["--xlim 3 -o a.svg", /--xlim is '3'/],
    ["--ylim 0:1 --log y -o a.svg", /above zero/],
    ["--overlay none.csv -o a.svg", /none.csv/],
    ["--overlay chain.mas=1 -o a.svg", /--overlay: .*chain.mass/],
    ["--overlay bad.csv -o a.svg", /bad.csv:4: 'oops'/],
    ["--overlay metres.csv -o a.svg", /Height \(m\).* rad/],
    ["--overlay bad.csv -o bad.csv", /overwritten/],
  ])
    refused(`${SWING} ${words}`, 2, pattern, { cwd });
  refused("run single --plot energy chain.angle=0 --log y -o a.svg", 2, /above zero/, { cwd });
  refused("map --zoom 4 -o a.png", 2, /for a film/, { cwd });
  refused("map --towards 200deg,0 -o a.gif", 2, /outside/, { cwd });
  refused("map --towards 20deg,0 --zoom 1e20 -o a.gif", 2, /rounding/, { cwd });
});

test("a zoom ends on the map of the window that it zoomed to", () => {
  const map = "map single --measure final --time 0 --range 0:1 --size 32 --bare";
  pendula(`${map} --x chain.angle=0:3rad --y chain.rate=0:1 --towards 0,0.5 --zoom 3 --fps 5 -o zoom.gif`, { cwd });
  pendula(`${map} --x chain.angle=0:1rad --y chain.rate=0:1 -o end.png`, { cwd });
  succeed("convert", ["zoom.gif", "-coalesce", "-delete", "0--2", "last.png"], { cwd });
  const [last, end] = ["last.png", "end.png"].map((name) => readPicture(join(cwd, name)).rgb);
  assertNear(last.reduce((sum, value, i) => sum + Math.abs(value - end[i]), 0) / end.length, 0, 3);
});

test("a transparent picture has only its shapes", () => {
  pendula("render double --time 1 --size 200 --transparent -o clear.png", { cwd });
  const alphas = succeed("convert", ["clear.png", "-format", "%[fx:p{0,0}.a] %[fx:maxima.a]", "info:"], { cwd });
  assert.equal(alphas, "0 1");
  refused("render double --transparent -o a.gif", 2, /needs a background/, { cwd });
});
