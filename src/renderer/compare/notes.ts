/** The engine's notes, less the folders in them and the sentences that only the command line can act on. */
export function plainNotes(notes: string[]): string[] {
  const plain = notes.map((note) =>
    note
      .split(/(?<=\.) /)
      .filter((sentence) => !/(^|\s)--[a-z]/.test(sentence))
      .join(" ")
      .replace(/(?<=^|\s)(?:[A-Z]:)?[\\/].*[\\/]/, ""),
  );
  return [...new Set(plain)].filter(Boolean);
}
