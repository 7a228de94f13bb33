import { Component, type ReactNode } from "react";
import { reportFailure } from "./notify";

interface Props {
  children: ReactNode;
  onError?: () => void;
}

/** Keeps a fault in one page or dialog from taking the others, and what was typed in them, along. */
export class ErrorBoundary extends Component<Props, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError(): { failed: boolean } {
    return { failed: true };
  }

  override componentDidCatch(error: unknown): void {
    reportFailure("Showing this", error);
    this.props.onError?.();
  }

  override render(): ReactNode {
    return this.state.failed ? null : this.props.children;
  }
}
