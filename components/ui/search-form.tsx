import { Search } from "lucide-react";
import Form from "next/form";
import type { ReactNode } from "react";
import { Input } from "./field";

interface SearchFormProps {
  path: string;
  /** The parameter it sets. */
  name: string;
  label: string;
  value: string | undefined;
}

export function SearchForm({ path, name, label, value }: SearchFormProps): ReactNode {
  return (
    <Form action={path} prefetch={false} role="search" className="relative w-80 max-w-full">
      <Search className="absolute top-2.5 left-2.5 size-4 text-muted" aria-hidden />
      <Input
        key={value}
        type="search"
        name={name}
        aria-label={label}
        placeholder={label}
        defaultValue={value}
        maxLength={200}
        className="pl-8"
      />
    </Form>
  );
}
