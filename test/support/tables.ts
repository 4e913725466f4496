import { readFileSync } from "node:fs";
import Papa from "papaparse";

/** A CSV file's rows as objects of text. */
export const csvRecords = (path) => Papa.parse(readFileSync(path, "utf8"), { header: true, skipEmptyLines: true }).data;
