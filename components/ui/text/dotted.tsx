import { Children, Fragment, type ReactNode } from "react";

/** Short facts on one line, with a dot between those that are there. */
export function Dotted({ children }: { children: ReactNode }): ReactNode {
  return Children.toArray(children)
    .filter(Boolean)
    .map((fact, index) => (
      <Fragment key={index}>
        {index > 0 && " · "}
        <bdi>{fact}</bdi>
      </Fragment>
    ));
}
