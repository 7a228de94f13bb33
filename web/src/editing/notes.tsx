import { Button, Group } from "@mantine/core";
import type { Command } from "../commands/registry";
import { runCommand } from "../commands/run";
import { dismiss, notify } from "../ui/notify";

type Offer = Pick<Command, "title" | "run">;

let shown: string | undefined;

/** Says what an edit did, perhaps with a next step. It takes the place of the note before it, whose step is out of date. */
export function note(text: string, offer?: Offer): void {
  if (shown) dismiss(shown);
  const accept = (offer: Offer) => {
    dismiss(id);
    void runCommand({ id: "offer", section: "", ...offer });
  };
  const id = notify({
    role: "status",
    autoClose: offer ? 12_000 : 5000,
    message: (
      <Group wrap="nowrap" justify="space-between" gap="sm">
        <span className="user-text">{text}</span>
        {offer && (
          <Button size="compact-sm" variant="default" flex="none" onClick={() => accept(offer)}>
            {offer.title}
          </Button>
        )}
      </Group>
    ),
  });
  shown = id;
}
