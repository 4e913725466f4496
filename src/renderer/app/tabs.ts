import { type LucideIcon, Sprout } from "lucide-react";
import type { ComponentType } from "react";
import { CoverTab } from "../cover/CoverTab.tsx";

interface Tab {
  name: string;
  icon: LucideIcon;
  Content: ComponentType;
}

/** In the order of the work. */
export const tabs: Tab[] = [
  // One line for each tab.
  { name: "Cover", icon: Sprout, Content: CoverTab },
];
