import { LoaderCircle, X } from "lucide-react";
import type { ReactNode } from "react";
import { useConnection } from "../api/events.ts";
import { Button, IconButton } from "../widgets/Button.tsx";
import { Callout } from "../widgets/Callout.tsx";
import { dismiss, useNotices } from "./notices.ts";

export function NoticeList(): ReactNode {
  const { notices, busyWith } = useNotices();
  const { lost } = useConnection();
  return (
    <section className="notices" aria-label="Messages" aria-live="polite">
      {lost && (
        <Callout tone="error">OrthoCover’s engine has stopped. Your work is saved. Start it again to go on.</Callout>
      )}
      {busyWith.length > 0 && (
        <div className="callout busy">
          <LoaderCircle className="spin" /> {busyWith.at(-1)}
        </div>
      )}
      {notices.map((notice) => (
        <Callout
          key={notice.message}
          tone={notice.tone}
          corner={<IconButton label="Dismiss" icon={X} onClick={() => dismiss(notice)} />}
        >
          {notice.message}
          {notice.action && <Button onClick={notice.action.run}>{notice.action.label}</Button>}
        </Callout>
      ))}
    </section>
  );
}
