import { Ellipsis, type LucideIcon } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import type { ReactElement, ReactNode } from "react";
import { IconButton } from "./Button.tsx";

export interface MenuItem {
  label: string;
  icon: LucideIcon;
  run: () => void;
}

/** Its child is the button that opens it. */
export function Menu({ items, children }: { items: MenuItem[]; children: ReactElement }): ReactNode {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{children}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className="menu" align="start" sideOffset={4} collisionPadding={8}>
          {items.map(({ label, icon: Icon, run }) => (
            <DropdownMenu.Item key={label} onSelect={run}>
              <Icon /> {label}
            </DropdownMenu.Item>
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

export function MoreMenu({ label, items }: { label: string; items: MenuItem[] }): ReactNode {
  return (
    <Menu items={items}>
      <IconButton label={label} icon={Ellipsis} />
    </Menu>
  );
}
