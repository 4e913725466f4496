import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

interface ButtonProps extends ComponentProps<"button"> {
  look?: "plain" | "primary" | "quiet" | "danger";
  icon?: LucideIcon;
}

export function Button({ look = "plain", icon: Icon, className = "", children, ...rest }: ButtonProps): ReactNode {
  return (
    <button type="button" className={`button ${look} ${className}`} {...rest}>
      {Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { label: string; icon: LucideIcon }): ReactNode {
  return <Button look="quiet" className="icon-only" aria-label={label} title={label} {...rest} />;
}
