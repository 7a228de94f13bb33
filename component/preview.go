package component

// Previewed reports, from the OnStart hooks on, whether the processor is being tried
// out on a sample. Whoever asked sees all that it makes, and no record is kept, so
// one that is free of effects must then not read files of the machine.
func (s *Spec) Previewed() bool { return s.config.Expressions.Trial != nil }
