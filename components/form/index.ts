export { CONTROL, Checkbox, Field } from "./field";
export { Form, FormButton } from "./form";
export { Rows } from "./rows";
export { SearchForm } from "./search-form";
export type { Problems } from "./values";
