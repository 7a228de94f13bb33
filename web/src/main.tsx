import "@fontsource-variable/inter/wght.css";
import "@mantine/core/styles.layer.css";
import "@mantine/notifications/styles.layer.css";
import "./ui/global.css";
import { MantineProvider } from "@mantine/core";
import { Notifications } from "@mantine/notifications";
import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { queryClient } from "./api/reads";
import { App } from "./shell/App";
import { adoptOldLink } from "./ui/location";
import { readableColours, styleNonce, theme } from "./ui/theme";

// The library that locks scrolling behind a dialog looks for the nonce here.
Object.assign(globalThis, { __webpack_nonce__: styleNonce });

adoptOldLink();

createRoot(document.getElementById("root") as HTMLElement).render(
  <MantineProvider
    theme={theme}
    cssVariablesResolver={readableColours}
    defaultColorScheme="auto"
    getStyleNonce={() => styleNonce}
  >
    <QueryClientProvider client={queryClient}>
      <App />
      {/* Above dialogs, and below menus. */}
      <Notifications position="bottom-center" zIndex={299} />
    </QueryClientProvider>
  </MantineProvider>,
);
