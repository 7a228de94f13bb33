import { Button, Group, Modal, Text } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import { type FocusEvent, type ReactNode, use, useState } from "react";
import classes from "./Dialog.module.css";
import { DialogLevel } from "./dialogs";
import { Failure } from "./Failure";

const widths = { small: 460, medium: 680, large: 980, full: "min(1600px, 96vw)" };

export interface DialogProps {
  title: string;
  subtitle?: ReactNode;
  size?: keyof typeof widths;
  /** Gives it a steady height, for tabs and tables. Its children are a column. */
  tall?: boolean;
  /** Something was typed, so closing asks first. */
  dirty?: boolean;
  /** Shown above the buttons. */
  error?: unknown;
  /** Makes it a form, with a Cancel button and this one. Enter and Ctrl+Enter press it. */
  submit?: { label: string; run: () => void; busy?: boolean; disabled?: boolean; danger?: boolean };
  /** Goes at the left of the buttons. */
  footer?: ReactNode;
  onClose: () => void;
  children: ReactNode;
}

/** The frame of every dialog. Give `data-autofocus` to the control that should have the focus. */
export function Dialog({
  title,
  subtitle,
  size = "medium",
  tall,
  dirty,
  error,
  submit,
  footer,
  onClose,
  children,
}: DialogProps): ReactNode {
  const { depth, top } = use(DialogLevel);
  const [asking, setAsking] = useState(false);
  const leave = () => (dirty ? setAsking(!asking) : onClose());
  const trySubmit = () => submit && !submit.busy && !submit.disabled && submit.run();
  useWindowEvent("beforeunload", (event) => dirty && event.preventDefault());
  return (
    <Modal.Root
      opened
      onClose={leave}
      size={widths[size]}
      zIndex={200 + depth}
      trapFocus={top}
      closeOnEscape={top}
      closeOnClickOutside={!submit}
      centered
    >
      <Modal.Overlay backgroundOpacity={depth === 0 ? 0.4 : 0.3} />
      <Modal.Content classNames={{ content: classes.dialog }} data-tall={tall || undefined} inert={!top} onFocus={rememberFocus}>
        <div className={classes.header}>
          <div className={classes.heading}>
            <Modal.Title className={classes.title}>{title}</Modal.Title>
            {subtitle && (
              <Text component="div" size="xs" c="dimmed">
                {subtitle}
              </Text>
            )}
          </div>
          <Modal.CloseButton aria-label="Close" />
        </div>
        <form
          className={classes.form}
          noValidate
          onSubmit={(event) => {
            event.preventDefault();
            trySubmit();
          }}
          onKeyDown={(event) =>
            event.key === "Enter" && (event.ctrlKey || event.metaKey) && !event.defaultPrevented && trySubmit()
          }
        >
          {/* What is typed while it is being sent would be lost when it closes. */}
          <div className={classes.body} onBeforeInputCapture={(event) => submit?.busy && event.preventDefault()}>
            {children}
          </div>
          {(submit || footer || asking || Boolean(error)) && (
            <div className={classes.footer}>
              <Failure error={error} />
              {asking ? (
                <DiscardQuestion onKeep={() => setAsking(false)} onDiscard={onClose} />
              ) : (
                <Buttons submit={submit} footer={footer} onCancel={leave} />
              )}
            </div>
          )}
        </form>
      </Modal.Content>
    </Modal.Root>
  );
}

/** The focus trap starts afresh when a dialog is uncovered. This has it return to where the user was. */
function rememberFocus({ currentTarget, target }: FocusEvent<HTMLElement>): void {
  if (target === currentTarget || !currentTarget.contains(target)) return;
  for (const earlier of currentTarget.querySelectorAll("[data-autofocus]")) earlier.removeAttribute("data-autofocus");
  target.setAttribute("data-autofocus", "");
}

function Buttons({ submit, footer, onCancel }: Pick<DialogProps, "submit" | "footer"> & { onCancel: () => void }): ReactNode {
  return (
    <Group gap="xs" wrap="nowrap">
      <Group gap="xs" flex={1} miw={0}>
        {footer}
      </Group>
      {submit && (
        <>
          <Button variant="default" onClick={onCancel}>
            Cancel
          </Button>
          <Button type="submit" color={submit.danger ? "red" : undefined} loading={submit.busy} disabled={submit.disabled}>
            {submit.label}
          </Button>
        </>
      )}
    </Group>
  );
}

function DiscardQuestion({ onKeep, onDiscard }: { onKeep: () => void; onDiscard: () => void }): ReactNode {
  return (
    <Group gap="xs" role="alert">
      <Text size="sm" fw={500} flex={1}>
        Your changes are not applied yet.
      </Text>
      <Button variant="default" onClick={onKeep} autoFocus>
        Keep editing
      </Button>
      <Button color="red" onClick={() => onDiscard()}>
        Discard changes
      </Button>
    </Group>
  );
}
