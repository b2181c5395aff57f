// The part of Chart.js 3 that the dashboard uses. Debian's package has no type declarations.
declare class Chart {
  static defaults: { font: { family: string } };
  constructor(canvas: HTMLCanvasElement, configuration: object);
  ctx: CanvasRenderingContext2D;
  chartArea: { left: number; right: number; top: number; bottom: number };
  scales: Record<"x" | "y", { getPixelForValue(value: number): number }>;
  destroy(): void;
}
