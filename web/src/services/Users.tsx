import { Anchor, Button, Group, Text, Title } from "@mantine/core";
import { IconCornerDownRight } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { formatCount } from "../ui/format";
import { links } from "../ui/location";
import { RunState } from "./RunState";
import type { User } from "./references";
import classes from "./services.module.css";

const pageSize = 100;

export function Subheading({ children }: { children: ReactNode }): ReactNode {
  return (
    <Title order={3} fz="sm" mb={-6}>
      {children}
    </Title>
  );
}

interface Props {
  title: string;
  users: User[];
  /** Stands for the list if it is empty. Without this, the title goes too. */
  empty?: string;
  /** In a dialog there are no links, which would change the page behind it. */
  plain?: boolean;
  withProblems?: boolean;
}

/** Lists the components that depend on something, with their states. */
export function Users({ title, users, empty, plain, withProblems }: Props): ReactNode {
  const [shown, setShown] = useState(pageSize);
  if (users.length === 0 && !empty) return null;
  return (
    <>
      <Subheading>{title}</Subheading>
      {users.length === 0 ? (
        <Text size="sm" c="dimmed">
          {empty}
        </Text>
      ) : (
        <ul className={classes.list} aria-label={title}>
          {users.slice(0, shown).map(({ id, name, detail, state, problems, depth = 0 }) => (
            <li key={id}>
              <Group gap="xs" wrap="nowrap" pl={Math.max(0, Math.min(depth, 5) - 1) * 20}>
                {depth > 0 && <IconCornerDownRight size={14} aria-label="Through a service" role="img" />}
                {plain ? (
                  <div>{name}</div>
                ) : (
                  <Anchor inherit href={links.component(id)}>
                    {name}
                  </Anchor>
                )}
                <Text inherit c="dimmed" flex={1} truncate>
                  {detail}
                </Text>
                <RunState state={state} problems={problems} />
              </Group>
              {withProblems && (
                <Text size="xs" c="var(--warning)" className="user-text">
                  {problems.join("\n")}
                </Text>
              )}
            </li>
          ))}
        </ul>
      )}
      {users.length > shown && (
        <Button variant="default" size="xs" flex="none" onClick={() => setShown(shown * 4)}>
          Show more of {formatCount(users.length)}
        </Button>
      )}
    </>
  );
}
