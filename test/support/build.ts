import { ensureBuilt } from "../../scripts/setup/build.js";

/** Tests start the built command line and page, as users do. */
export const setup = ensureBuilt;
