interface Window {
  desktop?: import("../shared/desktop.ts").Desktop;
}
