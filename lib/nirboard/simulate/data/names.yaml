# Parts of fictional logins and addresses. The .example domain is reserved, so none can be real.
given: [amara, bastian, chiara, devraj, elif, farid, greta, haruto, ines, jialin, kwame, leila,
        mateo, noor, oskar, priya, quentin, ruoxi, sanna, tomasz, umar, valeria, wenjie, yusuf]
family: [abara, brandvold, castellano, dhillon, eriksen, fujimori, gallardo, halloran, ivanova,
         jankowski, kaplan, lindqvist, mwangi, nakamura, okafor, pereira, rahimi, szabo, zhuang]
domains: [fernhill.example, quillmere.example, ostrava-freight.example, mail.tidewater.example]
repositories: [storefront, ledger, dispatch, mobile-app, data-platform, infra, design-system]
