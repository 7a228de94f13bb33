// Package restapi replays one script of REST calls, in testdata/*.calls, on Runnel.
// With the build tag compat it replays it on NiFi too, and compares each pair of replies:
// status, media type, and every field with its type and its value. What may differ is in
// testdata/differences.txt.
//
// A call is a line with the status that Runnel must give, the method, the path below
// /nifi-api, and perhaps a body in YAML's flow style, which is sent as JSON:
//
//	201 POST /process-groups/$g/funnels {revision: {version: 0}, component: {}} | as funnel
//
// $NAME is a value that an earlier call saved, and $NAME.v the last revision seen of the
// component with that id. In a body, @NAME is short for "revision: {version: $NAME.v}".
// An indented line continues the one before. Each " | " begins one of these:
//
//	as NAME [PATH]            save the reply's id, or what is at PATH; "." is all of it
//	until PATH [VALUE]        repeat the call until the reply has that
//	only PATH FIELD VALUE     keep those of a list that have it, since others use NiFi too
//	omit TEXT                 compare no field whose path has TEXT, since that depends on a race
//	slow                      leave the call out, unless it is to be compared and -short is not given
//	shape                     compare no values
//	text                      compare a body that is not JSON
//	raw TYPE                  send the body as it is written
//	form                      send the body's fields as a form, with "file" as a file
//	header NAME VALUE         send a header
package restapi
