import { Button, Center, Code, Group, Modal, Paper, PasswordInput, Stack, Text, TextInput, Title } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useSession } from "../api/session";
import { Failure } from "../ui/Failure";
import { useAction } from "../ui/useAction";
import { signIn } from "./account";
import logo from "./logo.svg";

function SignInForm(): ReactNode {
  const known = useSession((session) => session.user);
  const [user, setUser] = useState(known);
  const [password, setPassword] = useState("");
  const { run, busy, error } = useAction(() => signIn(user, password));
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        run();
      }}
    >
      <Stack gap="sm">
        <TextInput
          label="User"
          autoComplete="username"
          autoCapitalize="none"
          required
          withAsterisk={false}
          autoFocus={!known}
          value={user}
          onChange={(event) => setUser(event.target.value)}
        />
        <PasswordInput
          label="Password"
          autoComplete="current-password"
          required
          withAsterisk={false}
          data-autofocus
          value={password}
          onChange={(event) => setPassword(event.target.value)}
        />
        <Failure error={error} />
        <Button type="submit" loading={busy} mt="xs">
          Sign in
        </Button>
      </Stack>
    </form>
  );
}

export function SignInPage(): ReactNode {
  return (
    <Center component="main" h="100%">
      <Stack w={360} gap="lg">
        <Group gap="sm" justify="center">
          <img src={logo} alt="" width={36} height={36} />
          <Title order={1} size={26}>
            Runnel
          </Title>
        </Group>
        <Paper withBorder shadow="xs" p="xl">
          <SignInForm />
        </Paper>
        <Text size="xs" c="dimmed" ta="center">
          The server printed the password at its first start.
          <br />
          <Code>runnel reset-password</Code> makes a new one.
        </Text>
      </Stack>
    </Center>
  );
}

/** Covers the page and its open forms, which stay as they are. */
export function SignInAgain(): ReactNode {
  return (
    <Modal
      opened
      onClose={() => {}}
      withCloseButton={false}
      title={<b>Sign in again</b>}
      size={400}
      padding="lg"
      zIndex={390}
      overlayProps={{ blur: 6 }}
      centered
    >
      <Text size="sm" c="dimmed" mb="sm">
        Your sign-in has ended. What you typed is kept.
      </Text>
      <SignInForm />
    </Modal>
  );
}
