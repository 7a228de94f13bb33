import { type CSSVariablesResolver, createTheme, type MantineThemeOverride } from "@mantine/core";

/** The page's content security policy allows only styles that carry this. */
export const styleNonce: string = document.querySelector<HTMLMetaElement>("meta[property=csp-nonce]")?.nonce ?? "";

const instant = { transitionProps: { duration: 0 } };

export const theme: MantineThemeOverride = createTheme({
  fontFamily: '"Inter Variable", system-ui, sans-serif',
  fontFamilyMonospace: 'ui-monospace, "SF Mono", "Cascadia Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace',
  fontSizes: { xs: "0.75rem", sm: "0.8125rem", md: "0.875rem", lg: "1rem", xl: "1.125rem" },
  headings: { fontWeight: "600", sizes: { h3: { fontSize: "1.25rem" } } },
  primaryColor: "cyan",
  // The darkest shade is the one on which white text can be read.
  primaryShade: 9,
  colors: {
    dark: ["#dfe4ea", "#bcc4ce", "#9ca7b4", "#6b7785", "#3a4450", "#2e3641", "#252c36", "#1c222a", "#161b22", "#11151b"],
  },
  defaultRadius: "md",
  cursorType: "pointer",
  respectReducedMotion: true,
  components: {
    Tooltip: {
      defaultProps: {
        ...instant,
        openDelay: 350,
        fz: "xs",
        multiline: true,
        maw: 420,
        events: { hover: true, focus: true, touch: false },
      },
    },
    Menu: { defaultProps: { shadow: "md", ...instant } },
    Notifications: { defaultProps: { transitionDuration: 0 } },
    ModalRoot: { defaultProps: instant },
    SegmentedControl: { defaultProps: { withItemsBorders: false } },
    Switch: { defaultProps: { withThumbIndicator: false } },
    Select: { defaultProps: { allowDeselect: false, checkIconPosition: "right" } },
  },
});

/** Mantine's own greys and reds are too faint for small text. */
export const readableColours: CSSVariablesResolver = () => {
  const shared = {
    "--mantine-color-dimmed": "var(--text-dimmed)",
    "--mantine-color-error": "var(--danger)",
    "--mantine-color-anchor": "var(--accent)",
    "--mantine-color-cyan-filled-hover": "#095c6b",
    // Its tinted grounds glare.
    "--mantine-color-cyan-light": "var(--surface-selected)",
    "--mantine-color-cyan-light-color": "var(--accent)",
    "--mantine-color-yellow-light": "color-mix(in srgb, #fab005 11%, var(--surface))",
    "--mantine-color-yellow-light-color": "var(--warning)",
    "--mantine-color-red-light": "color-mix(in srgb, #fa5252 10%, var(--surface))",
    "--mantine-color-red-light-color": "var(--danger)",
  };
  const both = { ...shared, "--mantine-color-placeholder": "var(--text-dimmed)" };
  return {
    variables: {},
    light: { ...both, "--mantine-color-text": "#1b232c" },
    dark: both,
  };
};
