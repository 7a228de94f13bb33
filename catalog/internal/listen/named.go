package listen

import "runnel.example/runnel/component"

// AddressIn is for a component that has, from NiFi, its own property for the Listening Address.
func AddressIn(host *component.Property[string]) *Address { return &Address{host: host} }
