/** Undoes %-escapes of ASCII, and leaves a broken one as it is. */
export function percentDecoded(text: string): string {
  return text.replace(/%([0-7][\da-f])/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
}
