import { z } from "zod";

/** What a user can say about an image that its file does not. */
export const flightOptionsSchema = z.object({
  bands: z
    .string()
    .regex(/^\s*\d+\s*,\s*\d+\s*,\s*\d+\s*$/, "give three band numbers, such as 3,2,1")
    .optional()
    .describe("Numbers of the red, green and blue bands, counted from 1, such as 3,2,1"),
  scale: z.number().positive().optional().describe("Pixel value that is full brightness (default: from the image)"),
  gamma: z
    .number()
    .positive()
    .optional()
    .describe("Brightening for linear reflectance (default: 2.2 if multispectral, else 1)"),
  gsd: z.number().positive().optional().describe("Pixel size in cm, for an image with no coordinate system"),
  crs: z.string().optional().describe("Coordinate system of an image that names none, such as EPSG:32616"),
});

export type FlightOptions = z.infer<typeof flightOptionsSchema>;

/** How a file's values become a picture. */
export interface Reading {
  /** Red, green and blue, counted from 1. */
  bands: [number, number, number];
  /** The value that is full brightness. */
  scale: number;
  gamma: number;
}
