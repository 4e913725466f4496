import { z } from "zod";

// Before any schema is made, or zod tries `eval`, which the page's content security policy reports.
z.config({ jitless: true });
