/** From the root of a path to its last separator. A folder's name may hold a space, but never ends in one. */
const FOLDERS = /(?<=^|\s)(?:[A-Z]:)?[\\/](?:[^\\/]*[^\\/\s][\\/])*/g;

/** The engine's notes, less the folders in them and the sentences that only the command line can act on. */
export function plainNotes(notes: string[]): string[] {
  const plain = notes.map((note) =>
    note
      .split(/(?<=\.) /)
      .filter((sentence) => !/(^|\s)--[a-z]/.test(sentence))
      .map((sentence) => sentence.replace(FOLDERS, ""))
      .join(" "),
  );
  return [...new Set(plain)].filter(Boolean);
}
