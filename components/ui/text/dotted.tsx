import { Children, type ReactNode } from "react";

/** Short facts on one line, with a dot between those that are there. */
export function Dotted({ children }: { children: ReactNode }): ReactNode {
  const facts = Children.toArray(children).filter(Boolean);
  return facts.flatMap((fact, place) => (place === 0 ? [fact] : [" · ", fact]));
}
