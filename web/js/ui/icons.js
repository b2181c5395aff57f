// Outlines on a 16 x 16 grid.
const PATHS = {
  alert: "M8 2 1.5 13.5h13L8 2Zm0 4.5v3m0 2v.01",
  check: "m3 8.5 3.2 3.2L13 4.8",
  chip: "M4 4h8v8H4zM6.5 1.5V4m3-2.5V4m-3 8v2.5m3-2.5v2.5M1.5 6.5H4m-2.5 3H4m8-3h2.5M12 9.5h2.5",
  close: "m4 4 8 8m0-8-8 8",
  copy: "M5.5 5.5h8v8h-8zM3 10.5h-.5v-8h8V3",
  download: "M8 2v8M4.5 7 8 10.5 11.5 7M2.5 13.5h11",
  gauge: "M3 13a6.5 6.5 0 1 1 10 0M8 9.5l3-4",
  key: "M7.5 8.5 14 2m-2.5 2.5 2 2M8 11a3 3 0 1 1-6 0 3 3 0 0 1 6 0Z",
  left: "M10 3.5 5.5 8l4.5 4.5",
  moon: "M13.5 9.5a5.8 5.8 0 1 1-7-7 5 5 0 0 0 7 7Z",
  play: "M4.5 2.8v10.4L13 8 4.5 2.8Z",
  plus: "M8 3v10M3 8h10",
  right: "M6 3.5 10.5 8 6 12.5",
  search: "m10.5 10.5 3.5 3.5M11.5 7a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0Z",
  sun: "M11 8a3 3 0 1 1-6 0 3 3 0 0 1 6 0ZM8 1v1.5m0 11V15M1 8h1.5m11 0H15M3 3l1 1m8 8 1 1M3 13l1-1m8-8 1-1",
  upload: "M8 10.5v-8M4.5 5.5 8 2l3.5 3.5M2.5 13.5h11",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("class", "icon");
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", PATHS[name]);
  return svg;
}
