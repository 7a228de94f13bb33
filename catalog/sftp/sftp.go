// Package sftp holds the processors that work with files on an SSH server.
package sftp

import (
	"runnel.example/runnel/catalog/internal/fileserver"
	"runnel.example/runnel/catalog/internal/prose"
	"runnel.example/runnel/component"
)

// All lists the family's components.
var All = []*component.Type{ListSFTP, FetchSFTP, GetSFTP, PutSFTP, DeleteSFTP}

const nifiPackage = "org.apache.nifi.processors.standard."

// The processors. Each declares its properties in NiFi's order.
var (
	ListSFTP   = component.Source(nifiPackage+"ListSFTP", "Makes an empty FlowFile for each new or changed file on an SFTP server, for FetchSFTP to fill.", listSFTP)
	FetchSFTP  = component.Transform(nifiPackage+"FetchSFTP", "Replaces a FlowFile's content with that of a file on an SFTP server.", fetchSFTP)
	GetSFTP    = component.Source(nifiPackage+"GetSFTP", "Moves files from an SFTP server into the flow.", getSFTP)
	PutSFTP    = component.Sink(nifiPackage+"PutSFTP", "Writes each FlowFile to a file on an SFTP server.", putSFTP)
	DeleteSFTP = component.Sink(nifiPackage+"DeleteSFTP", "Deletes a file or an empty directory on an SFTP server.", deleteSFTP)
)

const sharedDetails = `The server's host key is always checked, before any password is sent. With Strict Host Key Checking it must be in Host Key File. Otherwise
a host that the file does not name is trusted the first time, its key is kept in the processor's state, and any other key is refused.
To accept a new key, put it in Host Key File, or clear the state. A verification cannot see the state.

Private keys may be in OpenSSH's format or in PEM, but not in PuTTY's or in encrypted PKCS #8.

Tested against OpenSSH 9.2 with keys, and against the Go SSH server with passwords.`

const putDetails = `Where the server offers it, as OpenSSH does, a file is synced to disk before it is renamed, and replaces another in one step.`

func listSFTP(s *component.Spec) component.SourceFunc {
	d := newDialer(s, fileserver.ListDetails)
	l := fileserver.NewLister(d.client)
	d.declareLogin()
	l.DeclarePlace()
	l.DeclareDepth()
	l.DeclarePatterns()
	l.DeclareDotted()
	d.keys.declareStrict(s)
	d.keys.declareFile(s)
	d.declareTimeouts()
	d.declareKeepAlive()
	l.DeclarePrecision()
	d.declareCompression()
	d.declareProxy()
	l.DeclareEntities(false)
	l.DeclareBounds()
	d.declareAlgorithms()
	s.Stateful("The time and size of each file listed, for the cluster, and the server's host key, for the node.", component.Cluster, component.Local)
	return l.Finish()
}

func fetchSFTP(s *component.Spec) component.TransformFunc {
	d := newDialer(s, fileserver.FetchDetails)
	d.declareLogin()
	c := fileserver.NewFetcher(d.client)
	c.DeclareDirectories(s, true)
	d.declareTimeouts()
	d.declareKeepAlive()
	d.keys.declareFile(s)
	d.keys.declareStrict(s)
	d.declareCompression()
	d.declareProxy()
	c.DeclareLogLevel()
	d.declareAlgorithms()
	return c.Finish()
}

func getSFTP(s *component.Spec) component.SourceFunc {
	d := newDialer(s, fileserver.GetDetails)
	d.declareLogin()
	g := fileserver.NewGetter(d.client)
	g.DeclarePatterns()
	g.DeclareInterval()
	g.DeclareDepth()
	g.DeclareDotted()
	g.DeclareDeletion()
	d.declareTimeouts()
	d.keys.declareFile(s)
	g.DeclareSizes()
	d.keys.declareStrict(s)
	d.declareKeepAlive()
	d.declareCompression()
	g.DeclareOrder()
	d.declareProxy()
	d.declareAlgorithms()
	s.Validate(func() error {
		if !d.client.Password.IsSet() && !d.key.IsSet() {
			return d.client.Password.Invalidf("is required without %s", d.key.Name())
		}
		return nil
	})
	return g.Finish()
}

func putSFTP(s *component.Spec) component.SinkFunc {
	d := newDialer(s, prose.Markdown(fileserver.PutDetails, putDetails))
	d.declareLogin()
	p := fileserver.NewPutter(d.client)
	p.DeclareDirectories(s, true)
	d.client.DeclareBatchSize()
	d.declareTimeouts()
	p.DeclareNaming()
	d.keys.declareFile(s)
	p.DeclareStamp()
	d.keys.declareStrict(s)
	d.declareKeepAlive()
	d.declareCompression()
	d.declareProxy()
	d.declareAlgorithms()
	return p.Finish()
}

func deleteSFTP(s *component.Spec) component.SinkFunc {
	d := newDialer(s, fileserver.DeleteDetails)
	deleter := fileserver.NewDeleter(d.client)
	d.declareLogin()
	d.keys.declareStrict(s)
	d.keys.declareFile(s)
	d.client.DeclareBatchSize()
	d.declareTimeouts()
	d.declareKeepAlive()
	d.declareCompression()
	d.declareProxy()
	d.declareAlgorithms()
	return deleter.Finish()
}
