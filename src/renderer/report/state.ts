import { create } from "zustand";
import { resetWithProject } from "../app/session.ts";

interface ReportChoices {
  view: "season" | "report" | "spray";
  title: string;
  remarks: string;
}

export const useReport = resetWithProject(create<ReportChoices>(() => ({ view: "season", title: "", remarks: "" })));
