import { Button, Group } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import type { Command } from "../commands/registry";
import { runCommand } from "../commands/run";

type Offer = Pick<Command, "title" | "run">;

let shown: string | undefined;

/** Says what an edit did, perhaps with a next step. It takes the place of the note before it, whose step is out of date. */
export function note(text: string, offer?: Offer): void {
  if (shown) notifications.hide(shown);
  const accept = (offer: Offer) => {
    notifications.hide(id);
    void runCommand({ id: "offer", section: "", ...offer });
  };
  const id = notifications.show({
    role: "status",
    autoClose: offer ? 12_000 : 5000,
    closeButtonProps: { "aria-label": "Dismiss" },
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
