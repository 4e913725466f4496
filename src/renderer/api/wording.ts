const cures: Record<string, string> = {
  "--overwrite": "Choose another name, or tick Overwrite.",
  "--gsd": "Give it in Flight settings.",
  "--device": "Under Advanced, run on the fastest device.",
};

/** From the root of a path to its last separator. A folder's name may hold a space, but never ends in one. */
const FOLDERS = /(?<=^|\s)(?:[A-Z]:)?[\\/](?:[^\\/]*[^\\/\s][\\/])*/g;

const sentencesOf = (text: string): string[] => text.split(/(?<=\.) /);
const flagIn = (sentence: string): string | undefined => /(?<=^|\s)--[a-z-]+/.exec(sentence)?.[0];

/** A message of the engine, with the window's own cure, or else `advice`, in place of a command-line flag. */
export function plainMessage(message: string, advice?: string): string {
  const [cause, ...rest] = sentencesOf(message);
  const plain = rest.map((sentence) => {
    const flag = flagIn(sentence);
    return flag ? (cures[flag] ?? advice ?? sentence) : sentence;
  });
  return [cause, ...plain].filter(Boolean).join(" ");
}

/** The engine's notes, less the folders in them and the sentences that only the command line can act on. */
export function plainNotes(notes: string[]): string[] {
  const plain = notes.map((note) =>
    sentencesOf(note)
      .filter((sentence) => !flagIn(sentence))
      .map((sentence) => sentence.replace(FOLDERS, ""))
      .join(" "),
  );
  return [...new Set(plain)].filter(Boolean);
}
