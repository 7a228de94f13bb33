package generate

import (
	"maps"
	"math"
	"slices"
	"strings"

	"runnel.example/runnel/component"
	"runnel.example/runnel/record"
)

var (
	firstName = text((*faker).FirstName)
	lastName  = text((*faker).LastName)
	fullName  = text((*faker).Name)
	username  = text(func(f *faker) string { return strings.ToLower(f.FirstName() + "." + f.LastName()) })
	domain    = text(func(f *faker) string { return f.LoremIpsumWord() + ".example.com" })
	email     = joined("@", username, domain)
	url       = joined("", oneOf("https://"), domain)
	phone     = text((*faker).PhoneFormatted)
	street    = text((*faker).Street)
	city      = text((*faker).City)
	state     = text((*faker).State)
	zip       = text((*faker).Zip)
	country   = text((*faker).Country)
	latitude  = double(-90, 90, 6)
	longitude = double(-180, 180, 6)
	company   = text((*faker).Company)
	product   = text((*faker).ProductName)
	currency  = text((*faker).CurrencyShort)
	buzzword  = text((*faker).BuzzWord)
	version   = text((*faker).AppVersion)
	sentence  = text(func(f *faker) string { return f.LoremIpsumSentence(f.IntRange(4, 10)) })
	paragraph = joined(" ", sentence, sentence, sentence)
	ticker    = text(func(f *faker) string { return strings.ToUpper(f.LetterN(4)) })
	exchange  = oneOf("NYSE", "NASDAQ", "LSE", "Euronext", "HKEX")
	birthday  = moment(record.KindDate, -65*year, -18*year)
)

// categories are the kinds of value by NiFi's names, with those that mean the same together.
var categories = byName(map[string]maker{
	"Address.buildingNumber Address.streetAddressNumber": text((*faker).StreetNumber),
	"Address.city Address.cityName":                      city,
	"Address.country Country.name":                       country,
	"Address.countryCode Country.countryCode2":           text((*faker).CountryAbr),
	"Address.fullAddress":                                joined(", ", street, city, joined(" ", text((*faker).StateAbr), zip)),
	"Address.latitude":                                   joined("", latitude),
	"Address.longitude":                                  joined("", longitude),
	"Address.latLon":                                     joined(", ", latitude, longitude),
	"Address.lonLat":                                     joined(", ", longitude, latitude),
	"Address.postcode Address.zipCode":                   zip,
	"Address.secondaryAddress":                           text((*faker).Unit),
	"Address.state":                                      state,
	"Address.stateAbbr":                                  text((*faker).StateAbr),
	"Address.streetAddress":                              street,
	"Address.streetName":                                 joined(" ", text((*faker).StreetName), text((*faker).StreetSuffix)),
	"Address.timeZone":                                   text((*faker).TimeZoneRegion),
	"Animal.name":                                        text((*faker).Animal),
	"App.author":                                         text((*faker).AppAuthor),
	"App.name":                                           text((*faker).AppName),
	"App.version":                                        version,
	"Beer.name":                                          text((*faker).BeerName),
	"Beer.style":                                         text((*faker).BeerStyle),
	"Book.author":                                        text((*faker).BookAuthor),
	"Book.genre":                                         text((*faker).BookGenre),
	"Book.title":                                         text((*faker).BookTitle),
	"Business.creditCardExpiry":                          text((*faker).CreditCardExp),
	"Business.creditCardNumber Finance.creditCard":       text(func(f *faker) string { return f.CreditCardNumber(nil) }),
	"Business.creditCardType":                            text((*faker).CreditCardType),
	"Business.securityCode":                              text((*faker).CreditCardCvv),
	"Cat.breed":                                          text((*faker).Cat),
	"Cat.name Dog.name":                                  text((*faker).PetName),
	"Color.hex":                                          text((*faker).HexColor),
	"Color.name Vehicle.color":                           text((*faker).SafeColor),
	"Commerce.brand Commerce.vendor Company.name":        company,
	"Commerce.department":                                text((*faker).ProductCategory),
	"Commerce.material":                                  text((*faker).ProductMaterial),
	"Commerce.price":                                     joined("", decimal(4, 2, 1, 9999)),
	"Commerce.productName":                               product,
	"Company.bs":                                         text((*faker).BS),
	"Company.buzzword Marketing.buzzwords":               buzzword,
	"Company.catchPhrase":                                text((*faker).Slogan),
	"Company.profession Job.title":                       text((*faker).JobTitle),
	"Company.suffix":                                     text((*faker).CompanySuffix),
	"Company.url Internet.url":                           url,
	"Country.currency Currency.name Money.currency":      text((*faker).CurrencyLong),
	"Country.currencyCode Currency.code Money.currencyCode": currency,
	"Crypto.SHA-256":                      hexDigits(64),
	"Crypto.SHA-512":                      hexDigits(128),
	"DateAndTime.birthday":                birthday,
	"DateAndTime.futureDate":              moment(record.KindDate, day, year),
	"DateAndTime.pastDate":                moment(record.KindDate, -year, -day),
	"Demographic.sex Gender.binaryTypes":  oneOf("Female", "Male"),
	"Dog.breed":                           text((*faker).Dog),
	"Educator.university University.name": text((*faker).School),
	"File.extension":                      text((*faker).FileExtension),
	"File.fileName":                       joined(".", text((*faker).LoremIpsumWord), text((*faker).FileExtension)),
	"File.mimeType":                       text((*faker).FileMimeType),
	"Finance.nasdaqTicker Finance.nyseTicker Stock.nsdqSymbol Stock.nyseSymbol": ticker,
	"Finance.stockMarket Stock.exchanges":                                       exchange,
	"Food.dish":                                                                 text((*faker).Dinner),
	"Food.fruit":                                                                text((*faker).Fruit),
	"Food.vegetable":                                                            text((*faker).Vegetable),
	"Hacker.abbreviation":                                                       text((*faker).HackerAbbreviation),
	"Hacker.adjective":                                                          text((*faker).HackerAdjective),
	"Hacker.noun":                                                               text((*faker).HackerNoun),
	"Hacker.verb":                                                               text((*faker).HackerVerb),
	"Hobby.activity":                                                            text((*faker).Hobby),
	"Internet.domainName":                                                       domain,
	"Internet.emailAddress Internet.safeEmailAddress": email,
	"Internet.httpMethod":                             text((*faker).HTTPMethod),
	"Internet.ipV4Address":                            text((*faker).IPv4Address),
	"Internet.ipV6Address":                            text((*faker).IPv6Address),
	"Internet.macAddress":                             text((*faker).MacAddress),
	"Internet.userAgent":                              text((*faker).UserAgent),
	"Internet.username Name.username":                 username,
	"Internet.uuid Internet.uuidv4":                   text((*faker).UUID),
	"Job.field":                                       text((*faker).JobLevel),
	"Job.seniority":                                   text((*faker).JobDescriptor),
	"Lorem.paragraph":                                 paragraph,
	"Lorem.sentence":                                  sentence,
	"Lorem.word":                                      text((*faker).LoremIpsumWord),
	"Name.firstName":                                  firstName,
	"Name.fullName Name.name":                         fullName,
	"Name.lastName":                                   lastName,
	"Name.nameWithMiddle":                             joined(" ", firstName, text((*faker).MiddleName), lastName),
	"Name.prefix":                                     text((*faker).NamePrefix),
	"Name.suffix":                                     text((*faker).NameSuffix),
	"Nation.language":                                 text((*faker).Language),
	"Number.Integer":                                  whole(record.KindInt, math.MinInt32, math.MaxInt32),
	"PhoneNumber.cellPhone PhoneNumber.phoneNumber":   phone,
	"ProgrammingLanguage.name":                        text((*faker).ProgrammingLanguage),
	"Vehicle.carType":                                 text((*faker).CarType),
	"Vehicle.fuelType":                                text((*faker).CarFuelType),
	"Vehicle.make Vehicle.manufacturer":               text((*faker).CarMaker),
	"Vehicle.model":                                   text((*faker).CarModel),
	"Vehicle.transmission":                            text((*faker).CarTransmissionType),
})

func byName(grouped map[string]maker) map[string]maker {
	each := map[string]maker{}
	for names, m := range grouped {
		for name := range strings.FieldsSeq(names) {
			each[name] = m
		}
	}
	return each
}

var categoryKind = component.NewKind("kind of value", func(name string) (maker, error) {
	m, known := categories[name]
	if !known {
		return m, component.NotSupported("there are no values of the kind %q; the processor's page lists the kinds", name)
	}
	return m, nil
})

func categoryList() string {
	return "`" + strings.Join(slices.Sorted(maps.Keys(categories)), "`, `") + "`"
}
