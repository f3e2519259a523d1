"use client";

import { DAY, SECOND } from "@/lib/core/time";
import clsx from "clsx";
import { Monitor, Moon, Sun } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type Theme, THEME_COOKIE, THEMES } from "./theme";

const CHOICES = {
  system: { label: "System theme", icon: Monitor },
  light: { label: "Light theme", icon: Sun },
  dark: { label: "Dark theme", icon: Moon },
};

/** In a cookie, so that the server draws the next page in this theme with no flash of the other. */
function applyTheme(theme: Theme): void {
  document.cookie = `${THEME_COOKIE}=${theme}; path=/; max-age=${(365 * DAY) / SECOND}; samesite=lax`;
  document.documentElement.dataset.theme = theme;
}

export function ThemeToggle({ initial }: { initial: Theme }): ReactNode {
  const [chosen, setChosen] = useState(initial);
  return (
    <div role="group" aria-label="Theme" className="flex rounded-lg bg-sunken p-0.5">
      {THEMES.map((theme) => {
        const { label, icon: Icon } = CHOICES[theme];
        return (
          <button
            key={theme}
            type="button"
            title={label}
            aria-label={label}
            aria-pressed={theme === chosen}
            onClick={() => {
              applyTheme(theme);
              setChosen(theme);
            }}
            className={clsx(
              "grid tap place-content-center rounded-md p-1.5",
              theme === chosen ? "bg-surface ring-1 ring-line" : "text-muted hover:text-ink",
            )}
          >
            <Icon className="size-3.5" aria-hidden />
          </button>
        );
      })}
    </div>
  );
}
