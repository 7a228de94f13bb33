const whole = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const brief = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });
const threeDigits = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });

/** "12,345" */
export function formatCount(count = 0): string {
  return whole.format(count);
}

/** "12.3K", where room is short. */
export function formatBrief(count = 0): string {
  return count < 10_000 ? whole.format(count) : brief.format(count);
}

/** "1 FlowFile", "2 FlowFiles" */
export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : nouns}`;
}

/** "1.5 KB", in NiFi's units of 1,024. */
export function formatBytes(bytes = 0): string {
  const units = ["B", "KB", "MB", "GB", "TB", "PB"];
  let [size, unit] = [bytes, 0];
  for (; size >= 999.5 && unit < units.length - 1; unit++) size /= 1024;
  return `${(unit === 0 ? whole : threeDigits).format(size)} ${units[unit]}`;
}

/** "0.5/s", "12.3K/s" */
export function formatRate(perSecond = 0): string {
  return `${perSecond < 10 ? Number(perSecond.toFixed(1)) : formatBrief(perSecond)}/s`;
}

/** "250 ms", "1.5 s", "2 min 5 s", "3 h 20 min", "2 d 4 h" */
export function formatDuration(millis = 0): string {
  if (millis < 999.5) return `${threeDigits.format(Number(millis.toFixed(2)))} ms`;
  if (millis < 59_950) return `${threeDigits.format(millis / 1000)} s`;
  const seconds = Math.round(millis / 1000);
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  const hours = Math.floor(seconds / 3600);
  return hours < 24 ? `${hours} h ${Math.floor(seconds / 60) % 60} min` : `${Math.floor(hours / 24)} d ${hours % 24} h`;
}

/** Reads ISO 8601, or NiFi's "01/31/2027 14:05:09.250 UTC". */
export function parseTime(text: string): Date {
  return new Date(text.replace(/^(\d\d)\/(\d\d)\/(\d{4}) (\S+) UTC$/, "$3-$1-$2T$4Z"));
}

/** "2027-01-31 14:05:09" in the browser's time zone, with milliseconds if asked. */
export function formatTime(time: string | number | Date, millis = false): string {
  const date = typeof time === "string" ? parseTime(time) : new Date(time);
  if (Number.isNaN(date.getTime())) return "";
  const shifted = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  return shifted
    .toISOString()
    .slice(0, millis ? 23 : 19)
    .replace("T", " ");
}
