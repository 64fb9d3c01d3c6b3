const [usualDecimals, fewestDigits, mostDecimals] = [4, 3, 10];

/** A format for a chart's labels in which every value keeps its leading digits, however small it is. */
export function numberFormat(values: number[]): string {
  const decimals = Math.max(...values.map(decimalsFor));
  if (decimals > mostDecimals) return '0.00E+00';
  return decimals > 0 ? `#,##0.${'0'.repeat(decimals)}` : '#,##0';
}

/** A value as such a format shows it, or with an exponent, text as wide. */
export function formatted(value: number, format: string): string {
  const decimals = format.split('.')[1]?.length ?? 0;
  if (format.includes('E')) return `${value < 0 ? '-' : ''}${format}`;
  return value.toLocaleString('en', { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
}

function decimalsFor(value: number): number {
  const [digits = '', power] = value.toExponential().split('e');
  const exact = (digits.split('.')[1]?.length ?? 0) - Number(power);
  return Math.min(exact, Math.max(usualDecimals, fewestDigits - 1 - Number(power)));
}
