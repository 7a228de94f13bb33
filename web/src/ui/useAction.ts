import { useMutation } from "@tanstack/react-query";
import { refreshReads } from "../api/reads";

export interface Action<Input> {
  run: (input: Input) => void;
  busy: boolean;
  /** Why the last run failed, for `Dialog` or `Failure` to show. */
  error: unknown;
}

/** Tracks a change that the user asked for. Reads are refreshed after it, since the stream covers only one group. */
export function useAction<Input = void>(act: (input: Input) => Promise<unknown>): Action<Input> {
  const { mutate, isPending, error } = useMutation({
    mutationFn: (input: Input) => act(input),
    onSettled: () => void refreshReads(),
  });
  return { run: (input) => mutate(input), busy: isPending, error };
}
