#!/bin/sh
# Makes the keys and stores in this directory. They guard nothing but the tests.
set -eu
cd "$(dirname "$0")"
rm -f ./*.pem ./*.p12 ./*.jks
days=36500
store="-storepass storepass -noprompt"

openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days $days -subj "/O=Example/CN=Test CA" -keyout ca-key.pem -out ca.pem
issue() {
	openssl req -x509 -key "$1-key.pem" -CA ca.pem -CAkey ca-key.pem -days $days -subj "/DC=example/O=Example, Inc./CN=$1" \
		-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:false -out "$1.pem"
}
openssl genrsa -traditional -out rsa-key.pem 2048
openssl ecparam -genkey -name prime256v1 -out ec-key.pem
openssl genpkey -algorithm ed25519 -out ed25519-key.pem
for name in rsa ec ed25519; do issue $name; done
openssl pkey -in ec-key.pem -aes256 -passout pass:keypass -out encrypted-key.pem
rm ca-key.pem

openssl pkcs12 -export -inkey rsa-key.pem -in rsa.pem -certfile ca.pem -name key -passout pass:storepass -out openssl.p12
openssl pkcs12 -export -legacy -inkey rsa-key.pem -in rsa.pem -passout pass:storepass -out legacy.p12
copy="-importkeystore -srckeystore openssl.p12 -srcstorepass storepass -srcalias key $store"
keytool $copy -destkeystore key.p12 -deststoretype PKCS12
keytool $copy -destkeystore key.jks -deststoretype JKS -destkeypass këypass
cp key.p12 both.p12
keytool -importcert -file ca.pem -alias CA $store -keystore both.p12
keytool -importcert -file ca.pem -alias CA $store -keystore trust.p12 -storetype PKCS12
keytool -importcert -file ca.pem -alias CA $store -keystore trust.jks -storetype JKS
