/** Joins an attack's name to its guard in a test's title, where the scoreboard finds both. */
export const STOPPED_BY = ", stopped by ";
