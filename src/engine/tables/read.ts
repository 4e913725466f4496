import { readFileSync } from "node:fs";
import { extname } from "node:path";
import Papa from "papaparse";
import type { Cell, Table } from "../../shared/cover.ts";
import { InputError } from "../../shared/errors.ts";
import { inputFile } from "../files/input.ts";
import { dateText } from "./cells.ts";

export interface Sheet {
  name: string;
  /** Trimmed, all of one length, and none of them empty. Text files give text: see `withNumbers`. */
  rows: Cell[][];
}

const MAX_TABLE_BYTES = 200e6;

/** Reads a user's CSV, or each sheet of an xlsx. */
export async function readSheets(path: string): Promise<Sheet[]> {
  const bytes = readFileSync(inputFile(path));
  if (bytes.length > MAX_TABLE_BYTES) throw new InputError(`${path}: a table may be 200 MB at most. Split it.`);
  if (/^\.(xls|ods|numbers)$/i.test(extname(path))) {
    throw new InputError(`${path}: this kind of spreadsheet cannot be read. Save it as xlsx or CSV.`);
  }
  const sheets = /^\.xls[xm]$/i.test(extname(path))
    ? await readWorkbook(bytes, path)
    : [{ name: "", rows: parseCsv(bytes, path) }];
  return sheets.map(({ name, rows }) => ({ name, rows: tidy(rows) })).filter(({ rows }) => rows.length > 0);
}

async function readWorkbook(bytes: Buffer, path: string): Promise<Sheet[]> {
  const { default: readExcelFile } = await import("read-excel-file/node");
  const sheets = await readExcelFile(bytes).catch(() => {
    throw new InputError(`${path}: the workbook is damaged or has a password. Save it again as xlsx.`);
  });
  const cellOf = (value: unknown): Cell =>
    value instanceof Date
      ? dateText(value)
      : typeof value === "boolean"
        ? String(value).toUpperCase()
        : (value as Cell);
  return sheets.map(({ sheet, data }) => ({ name: sheet, rows: data.map((row) => row.map(cellOf)) }));
}

function parseCsv(bytes: Buffer, path: string): string[][] {
  let text: string;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(bytes).replaceAll(/\r\n?/g, "\n");
  } catch {
    throw new InputError(`${path}: its text is not UTF-8. Save it as "CSV UTF-8", or as xlsx.`);
  }
  // Papa's own guess is misled by titles and decimal commas. The true delimiter gives most rows one width.
  const evenness = (delimiter: string): number => {
    const { data } = Papa.parse<string[]>(text, { delimiter, skipEmptyLines: "greedy", preview: 500 });
    const byWidth = Map.groupBy(
      data.filter((row) => row.length > 1),
      (row) => row.length,
    );
    return Math.max(0, ...byWidth.values().map((rows) => rows.length));
  };
  const [delimiter] = ["\t", ";", ",", "|"].toSorted((a, b) => evenness(b) - evenness(a));
  const { data, errors } = Papa.parse<string[]>(text, { delimiter });
  const unclosed = errors.find(({ code }) => code === "MissingQuotes");
  if (unclosed)
    throw new InputError(
      `${path}: a quotation mark in row ${(unclosed.row ?? 0) + 1} is never closed. Correct that row.`,
    );
  return data;
}

function tidy(rows: Cell[][]): Cell[][] {
  const trimmed = rows.map((row) => row.map((cell) => (typeof cell === "string" ? cell.trim() || null : cell)));
  const filled = trimmed.filter((row) => row.some((cell) => cell !== null));
  const width = filled.reduce((most, row) => Math.max(most, row.length), 0);
  const used = Array.from({ length: width }, (_, column) => column).filter((column) =>
    filled.some((row) => (row[column] ?? null) !== null),
  );
  return filled.map((row) => used.map((column) => row[column] ?? null));
}

/** The header is the fullest of the first rows that hold a name which `isExpected` knows; what is above it is a title. */
export function tableOf({ rows }: Sheet, isExpected: (name: string) => boolean): Table | undefined {
  const filled = (row: Cell[]): number => row.filter((cell) => cell !== null).length;
  const [header] = rows
    .slice(0, 50)
    .filter((row) => row.some((cell) => typeof cell === "string" && isExpected(cell)))
    .sort((a, b) => filled(b) - filled(a));
  if (!header) return undefined;
  const isRepeatedHeader = (row: Cell[]): boolean => row.every((cell, column) => cell === header[column]);
  return {
    columns: header.map((cell, column) => String(cell ?? `column_${column + 1}`).replaceAll(/\s+/g, " ")),
    rows: rows.slice(rows.indexOf(header)).filter((row) => !isRepeatedHeader(row)),
  };
}
