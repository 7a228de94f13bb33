// Package component is the API for writing processors and controller services.
// The built-in catalog uses nothing else.
//
// A component is a [Type]: a name and a function that declares properties and
// relationships on a [Spec] and returns the code that does the work.
//
//	var PrependText = component.Transform("com.example.PrependText", "Puts text before the content.",
//		func(s *component.Spec) component.TransformFunc {
//			text := component.Expr(s, "Text", component.NonEmpty, "Written first.")
//			success := s.Relationship("success", "FlowFiles with the text added.")
//			s.Failure("failure", "FlowFiles whose expression failed, unchanged.")
//			return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
//				prefix, err := text.Eval(f)
//				if err != nil {
//					return nil, err
//				}
//				r, w := f.Open(), f.Write()
//				if _, err := io.WriteString(w, prefix); err != nil {
//					return nil, err
//				}
//				_, err = io.Copy(w, r)
//				return success, err
//			}
//		})
//
// # Life cycle
//
// The declaring function has no effects. It is called once for the
// [Description] behind forms, validation and the reference page, and again for
// each configuration that is validated or started, so its local variables are
// the state of one running component. Then, in order:
//
//  1. [Spec.Migrate] hooks and older names rewrite the stored properties.
//  2. Every property is parsed. From here on its handle gives the value.
//  3. [Spec.Validate] hooks check properties against each other.
//  4. [Spec.OnStart] hooks open connections. If one fails, the OnStop hooks run.
//  5. The returned function is called, from as many goroutines as there are
//     concurrent tasks, unless the type is [Spec.Serial].
//  6. [Spec.OnStop] hooks run once every call has returned.
//
// # Units of work
//
// Authors never commit. One call of a [TransformFunc], one [Emitter.Emit] or one
// [Bin.Merge] is a unit of work: it happens whole or not at all. The engine
// gathers the units that are waiting into one commit. A crash replays the open
// batch, so a processor that sends data out may send it again.
//
// # Errors
//
// An error undoes its unit, and the input goes unchanged to the [Spec.Failure]
// relationship with the message in [FailureReason]. With no such relationship,
// or with [Retry], the input returns to its queue with a penalty. The rest of
// the batch carries on. Cancellation, a repository error or a panic rolls back
// the whole batch and never reaches failure.
package component
